import pytest

pytest.register_assert_rewrite("answers", "harness", "results")


@pytest.fixture
def casemill(tmp_path):
    from harness import Casemill  # after the line above, so that its assertions show their values

    return Casemill(tmp_path)
