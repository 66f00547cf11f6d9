"""A web process: its server, the gateway, middleware, error replies, health checks and metrics."""
