from verify._cli import output


def test_a_log_is_not_told_the_same_progress_twice_running(monkeypatch, capsys):
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(output, "_SECONDS_BETWEEN_LOG_LINES", 0)
    with output.progress() as report:
        for text in ("one", "one", "two", "two"):
            report(text)
    assert capsys.readouterr().err.split() == ["one", "two"]
