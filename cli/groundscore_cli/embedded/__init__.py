"""The embedded service, with its own PostgreSQL and Valkey, which runs on one machine from one data folder."""
