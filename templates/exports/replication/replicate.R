# Recompute the survey's estimates from its randomized rows. Needs nothing but base R.
#
#   Rscript replicate.R        each private question, checked against results.csv
#   Rscript replicate.R KEY    the same for each choice of the background question KEY
#
# In RStudio, set the working directory to this folder and source the file.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
if (!file.exists(file.path(folder, "design.csv"))) folder <- "."
by <- commandArgs(trailingOnly = TRUE)[1]

# Everything is read as text, so that choices such as NA, 007 and T stay as they are.
read <- function(name) {
  table <- read.csv(file.path(folder, name), colClasses = "character", na.strings = "",
                    check.names = FALSE, blank.lines.skip = FALSE)
  names(table) <- sub("^[^a-z]+", "", names(table), useBytes = TRUE)  # A byte-order mark.
  table
}
rows <- read("rows-randomized-do-not-average.csv")
results <- read("results.csv")
codebook <- read("codebook.csv")
design <- read("design.csv")
forced_yes <- as.numeric(design$forced_yes)
forced_no <- as.numeric(design$forced_no)
alpha <- 1 - as.numeric(design$confidence)

clip <- function(value, low = 0, high = 1) pmin(pmax(value, low), high)

# The highest rate of yes reports that the exact likelihood-ratio test accepts.
find_highest_rate <- function(yes, n, low, high) {
  if (yes >= n * high) return(high)
  log_likelihood <- function(count, rate) count * log(rate) + (n - count) * log1p(-rate)
  excess <- function(rate, last) pbinom(last, n, rate) - pbinom(yes, n, rate) - (1 - alpha)
  # As the rate rises, the counts above `yes` come to fit better than it, one by one.
  fitted <- clip(yes / n, low, high)
  best <- log_likelihood(yes, fitted)
  counts <- (max(yes, floor(n * low)) + 1):n
  slopes <- (log_likelihood(counts, clip(counts / n, low, high)) - best) / (counts - yes)
  edges <- c(fitted, clip(plogis(slopes), fitted, high), high)
  lasts <- c(counts - 1, n)
  # By Chernoff's bound, no rate past these is accepted.
  pieces <- which(best - log_likelihood(yes, head(edges, -1)) <= log(2 / alpha))
  for (piece in rev(pieces)) {
    ends <- edges[piece + 0:1]
    accepted <- excess(ends, lasts[piece]) < 0
    if (accepted[2]) return(ends[2])
    if (accepted[1]) return(uniroot(excess, ends, last = lasts[piece], tol = 1e-12)$root)
  }
}

# The figures for a vector of reports, in which "1" is yes, "0" is no and NA is a skip.
estimate <- function(reports) {
  n <- sum(!is.na(reports))
  if (n == 0) return(NULL)
  yes <- sum(reports == "1", na.rm = TRUE)
  truthful <- 1 - forced_yes - forced_no
  unbiased <- (yes / n - forced_yes) / truthful
  rate <- clip(yes / n, forced_yes, 1 - forced_no)
  lowest <- 1 - find_highest_rate(n - yes, n, forced_no, 1 - forced_yes)
  highest <- find_highest_rate(yes, n, forced_yes, 1 - forced_no)
  c(n, yes, unbiased, clip(unbiased), sqrt(rate * (1 - rate) / n) / truthful,
    clip((c(lowest, highest) - forced_yes) / truthful))
}

groups <- ""
if (!is.na(by)) {
  groups <- na.omit(codebook$value[codebook$key == by & codebook$kind == "background"])
  if (!length(groups)) stop("codebook.csv has no background question with the key ", by, ".")
}
figure_names <- c("n", "yes", "unbiased_estimate", "estimate", "standard_error",
                  "interval_low", "interval_high")
writeLines(paste(c("key", "group", figure_names), collapse = ","))
differing <- character()
for (key in results$key) {
  for (group in groups) {
    figures <- estimate(if (is.na(by)) rows[[key]] else rows[[key]][rows[[by]] %in% group])
    if (length(figures)) {
      label <- paste0('"', gsub('"', '""', group, useBytes = TRUE), '"')
      shown <- c(sprintf("%.0f", figures[1:2]), sprintf("%.6f", figures[-(1:2)]))
      writeLines(paste(c(key, label, shown), collapse = ","), useBytes = TRUE)
    }
  }
  stated <- as.numeric(na.omit(unlist(results[results$key == key, figure_names])))
  same <- length(figures) == length(stated) && all(abs(figures - stated) <= 1e-6)
  if (is.na(by) && !same) differing <- c(differing, key)
}
if (length(differing)) stop("These differ from results.csv: ", toString(differing))
if (is.na(by)) message("These figures match results.csv.")
