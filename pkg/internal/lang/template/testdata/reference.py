"""Renders templates with Jinja and with Ansible, for the tests to compare with.

Reads {"folder": ..., "data": YAML text, "cases": [{"engine": ..., "text": ...}]} and
writes a list that has {"bytes": base64} or {"error": ...} for each case.
"""
import base64
import copy
import json
import os
import sys
import warnings

EXTENSIONS = ["jinja2.ext.do", "jinja2.ext.loopcontrols"]
os.environ["ANSIBLE_JINJA2_EXTENSIONS"] = ",".join(EXTENSIONS)
warnings.simplefilter("ignore")

import jinja2
import yaml
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.yaml.loader import AnsibleLoader
from ansible.template import AnsibleEnvironment, Templar

job = json.load(sys.stdin)
answer, sys.stdout = sys.stdout, sys.stderr
jinja = jinja2.Environment(
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    extensions=EXTENSIONS,
    loader=jinja2.FileSystemLoader(job["folder"]),
)
jinja_data = yaml.safe_load(job["data"])
ansible_data = AnsibleLoader(job["data"]).get_single_data()
templar = Templar(loader=DataLoader())


def with_jinja(text):
    jinja.cache.clear()
    return jinja.from_string(text).render(copy.deepcopy(jinja_data))


def with_ansible(text):
    # These are the calls that the template module makes.
    templar.environment.cache.clear()
    module = templar.copy_with_new_env(
        environment_class=AnsibleEnvironment,
        searchpath=[job["folder"]],
        newline_sequence="\n",
        trim_blocks=True,
        lstrip_blocks=False,
        available_variables=dict(ansible_data, ansible_managed="Managed by Sinter"),
    )
    return module.do_template(text, preserve_trailing_newlines=True, escape_backslashes=False)


def render(case):
    try:
        text = {"jinja": with_jinja, "ansible": with_ansible}[case["engine"]](case["text"])
        return {"bytes": base64.b64encode(str(text).encode(errors="surrogateescape")).decode()}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"[:200]}


json.dump([render(case) for case in job["cases"]], answer)
