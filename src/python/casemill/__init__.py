"""Process mining for event logs of any size. The work is done by the program `casemill`, on all cores.

result = casemill.mine("orders.parquet", with_="Ship goods", by=["Region"])  # one question
with casemill.open(frame, case="Order") as log:  # many, on one reading
    log.mine(min_duration="14d").tables["dfg"]
"""

from .log import Log, check, connect, mine, open
from .messages import Error, LogWarning
from .result import Result

__all__ = ["Error", "Log", "LogWarning", "Result", "check", "connect", "mine", "open"]
