-- wrk … -- CONTENT_TYPE BODY NO YES SEED: in the body, @ becomes a new id and each ? NO or YES.
local headers, template, choices

function init(args)
  headers = {["Accept-Encoding"] = "gzip", ["Content-Type"] = args[1]}
  template, choices = args[2], {args[3], args[4]}
  math.randomseed(tonumber(args[5] or 0))
end

local function choose() return choices[math.random(2)] end

local function make_id()
  return (string.rep("x", 8):gsub(".", function() return ("%04x"):format(math.random(0, 65535)) end))
end

function request()
  if not template then return wrk.format("GET", nil, headers) end
  return wrk.format("POST", nil, headers, (template:gsub("@", make_id):gsub("%?", choose)))
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"replies": %d, "failures": %d, "seconds": %f, "p99_ms": %f}',
    summary.requests, errors.status + errors.read + errors.write + errors.timeout,
    summary.duration / 1e6, latency:percentile(99) / 1e3))
end
