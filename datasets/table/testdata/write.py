"""Writes the files in this folder as users' own tools do. It needs pyarrow and openpyxl."""
import csv
import datetime
import decimal
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

with open("../../../examples/pairs.csv") as f:
    header, *rows = csv.reader(f)
rows = [[first, second, float(score)] for first, second, score in rows]
pairs = pa.table(dict(zip(header, zip(*rows))))
pq.write_table(pairs, "snappy.parquet", compression="snappy", use_dictionary=False)
pq.write_table(pairs, "zstd.parquet", compression="zstd", use_dictionary=True, row_group_size=7, data_page_version="2.0")

book = openpyxl.Workbook()
book.active.title = "About"
book.active.append(["Pairs of sentences"])
sheet = book.create_sheet("Pairs")
for row in [["A title"], [], header] + rows:
    sheet.append(row)
for cell in sheet["C"]:
    cell.number_format = "0"
book.save("pairs.xlsx")

types = pa.table({
    "text": pa.array([" two\r\nlines ", None], pa.large_string()),
    "label": [1, 0],
    "category": pa.array(["b", "a"]).dictionary_encode(),
    "float": pa.array([3.8, 1.234], pa.float32()),
    "decimal": pa.array([decimal.Decimal("-1.50"), decimal.Decimal("0.07")], pa.decimal128(20, 2)),
    "unsigned": pa.array([4_000_000_000, 0], pa.uint32()),
    "bool": [True, False],
    "bytes": [b"caf\xe9", b""],
    "list": [[1], [2, 3]],
    "date": [datetime.date(2020, 5, 3), None],
})
features = {"list": [{"dtype": "int64"}], "label": {"names": ["neg", "pos"], "_type": "ClassLabel"}}
pq.write_table(types.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})}), "types.parquet")
