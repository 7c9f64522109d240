"""The operator's configuration, read from environment variables and TOML files. It never uses the database."""
