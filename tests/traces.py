"""Everything that is stored, for tests of what must not be."""

from django.db import connection


def dump_tables():
    with connection.cursor() as cursor:
        tables = {}
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            tables[table] = cursor.fetchall()
    return tables


def find_tables_with(text):
    return {table for table, rows in dump_tables().items() if text in repr(rows)}


def find_files_with(instance, text):
    files = [path for path in instance.data_dir.iterdir() if path.is_file()]
    return [path.name for path in files if text.encode() in path.read_bytes()]
