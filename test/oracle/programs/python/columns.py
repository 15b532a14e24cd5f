# Prints the columns that SQLite finds in the table `t` of each script.
import json
import sqlite3
import sys

for script in sys.stdin.buffer.read().decode().split("\0")[:-1]:
    database = sqlite3.connect(":memory:")
    try:
        database.executescript(script)
        print(json.dumps([row[1] for row in database.execute("PRAGMA table_info(t)")]))
    except sqlite3.Error:
        print("null")
