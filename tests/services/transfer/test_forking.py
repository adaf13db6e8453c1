from tests import samples

SCORE = """
from django.core.management import call_command
from classifier.services.transfer import file_scoring, forking
file_scoring._ROWS_WORTH_FORKING, forking.usable_cores = 0, lambda: {cores}
call_command("score_leads", "new.csv", "--keep-columns")
"""


def test_several_processes_write_what_one_does(installation):
    installation.run("import_leads", samples.write_csv(installation.folder / "old.csv", samples.made_up(90)))
    samples.write_csv(installation.folder / "new.csv", samples.made_up(6100, seed=1, labelled=False))
    alone, together = (installation.python(SCORE.format(cores=cores)) for cores in (1, 2))
    assert together == alone and together.count("\n") == 6100
