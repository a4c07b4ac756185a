"""Real calls from recordings of torch and the files of Paddle's teams, as calls of the catalogue.

    line or config -> ApiCall (Paddle's call) -> Plan (an op's call, without values) -> Case
    recording or log -> AtenCall -> Plan -> Case

Read `reading.py` first. `call_lines.py` parses a traced line. `configs.py` parses a benchmark config, and
`config_calls.py` and `scripts.py` say which calls it stands for. Nothing is evaluated.

`apis/` maps Paddle's functions to ops. A new one is a line there: `like` if only the names differ, and else
a function with Paddle's signature. An argument is used, is `harmless`, or is the reason for a refusal.

`recordings.py` and `operator_logs.py` parse calls of ATen, and `aten/` maps those.

`scaling.py` makes a plan smaller, and `values.py` fills it. `generate/workload.py` runs the calls.
`writing.py` is the way back from a case, which it reads off the adapter's spelling.
"""
