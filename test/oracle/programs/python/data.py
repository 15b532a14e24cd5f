"""Reads data with parsers that are not stet's. Takes [[format, text], ...] and gives each value, or null."""
import configparser
import csv
import io
import json
import sys
import tomllib
import xml.dom.minidom


def read_ini(text):
    parser = configparser.RawConfigParser(allow_no_value=True, default_section="\0")
    parser.optionxform = str
    parser.read_string(text)
    return {name: {key: value or "" for key, value in parser.items(name)} for name in parser.sections()}


def read_rows(text, delimiter):
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    return [row for row in rows if any(cell.strip() for cell in row)]


def read_element(element):
    children = [node for node in element.childNodes if node.nodeType == node.ELEMENT_NODE]
    value = {"@" + name: text for name, text in element.attributes.items()}
    if not children and not value:
        return "".join(node.data for node in element.childNodes if node.nodeType in (3, 4))
    for child in children:
        value.setdefault(child.tagName, []).append(read_element(child))
    return value


def read_xml(text):
    root = xml.dom.minidom.parseString(text).documentElement
    return {root.tagName: [read_element(root)]}


def read_yaml(text):
    import yaml

    # Every scalar as its text, since YAML 1.1 and 1.2 differ on types.
    return [document for document in yaml.load_all(text, yaml.BaseLoader) if document != ""]


READERS = {
    "ini": read_ini,
    "csv": lambda text: read_rows(text, ","),
    "tsv": lambda text: read_rows(text, "\t"),
    "json": json.loads,
    "jsonl": lambda text: [json.loads(line) for line in text.split("\n") if line.strip()],
    "toml": tomllib.loads,
    "xml": read_xml,
    "yaml": read_yaml,
}


def read(name, text):
    try:
        return json.loads(json.dumps(READERS[name](text), default=str, allow_nan=False))
    except Exception:
        return None


json.dump([read(name, text) for name, text in json.load(sys.stdin)], sys.stdout)
