"""Files that owners download: results, charts, rows and the replication package."""
