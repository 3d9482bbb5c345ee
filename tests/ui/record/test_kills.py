import json
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork and SIGKILL")
def test_fifty_kills_lose_no_trial_and_double_none(tmp_path, pytestconfig):
    command = [sys.executable, "-m", "tests.ui.record.crashes", tmp_path]
    result = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    tally = json.loads(result.stdout)
    assert tally["kills"] == 50
    assert tally["rereads"] and tally["drafts"], "no kill fell in mid-reading, or none in mid-answer"
