"""Run a file of SQL in DuckDB, and print each value that it selects on a line.

usage: duckdb_peer.py SQL_FILE THREADS CLOCK_FILE

CLOCK_FILE gets the time of the statements, without that of starting Python,
importing DuckDB and connecting. THREADS is 0 for all cores.
"""
import sys
import time
from pathlib import Path

import duckdb


def main() -> None:
    sql: str = Path(sys.argv[1]).read_text(encoding="utf-8-sig")
    threads: int = int(sys.argv[2])
    clock: Path = Path(sys.argv[3])
    # By default DuckDB spills into the working directory, which holds the facts.
    config: dict[str, str] = {"temp_directory": str(clock.with_name("duckdb")), "autoinstall_known_extensions": "false"}
    if threads > 0:
        config["threads"] = str(threads)
    connection: duckdb.DuckDBPyConnection = duckdb.connect(config=config)
    connection.execute("SET enable_progress_bar = false")

    start: int = time.perf_counter_ns()
    for statement in connection.extract_statements(sql):
        rows: list[tuple[object, ...]] = connection.execute(statement).fetchall()
        if statement.type == duckdb.StatementType.SELECT:
            for row in rows:
                print(*row, sep="\n")
    clock.write_text(f"{time.perf_counter_ns() - start}ns")


if __name__ == "__main__":
    main()
