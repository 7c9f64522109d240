def tables_holding(service, *texts):
    """The names of the tables in which any of the texts can be read."""
    # A bytea column is written in hexadecimal.
    patterns = [f"%{form}%" for text in texts for form in (text, text.encode().hex())]
    tables = service.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    query = "SELECT true FROM {} t WHERE t::text LIKE ANY($1) LIMIT 1"
    return [table for (table,) in tables if service.sql(query.format(table), patterns)]
