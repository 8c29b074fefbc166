"""Times Jinja on the template that is named, with the vars on stdin. Times are in nanoseconds."""
import json
import sys
import time

import jinja2

LATER = 10
data, source = json.load(sys.stdin), open(sys.argv[1]).read()
environment = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
start = time.perf_counter_ns()
template = environment.from_string(source)
text = template.render(vars=data)
first = time.perf_counter_ns()
for _ in range(LATER):
    template.render(vars=data)
later = (time.perf_counter_ns() - first) // LATER
json.dump({"first": first - start, "later": later, "text": text}, sys.stdout)
