"""What rules add to scoring: `python -m tests.benchmarks.rules`. The leads and the rules are made up."""

import resource
import tempfile
from pathlib import Path

from tests.benchmarks import leads
from tests.installation import Installation

LEADS, ROUNDS = 50_000, 3


def seconds(site, *command):
    """Processor time, which other work on the machine disturbs less than it does the clock."""

    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    site.run(*command)
    return used() - before


def rule_rows(numbers):
    for number in numbers:
        kind = ("phone", "phone", "company", "phrase")[number % 4]
        value = f"159{number:08}" if kind == "phone" else f"blocked {kind} {number}"
        yield f"block,{kind},{value},made up\n"


def main(site):
    site.run("import_leads", leads.write_csv(site.folder / "history.csv", leads.generate(3000, 1)))
    site.run("worker", "--once")
    files = [leads.write_csv(site.folder / f"{n}.csv", leads.generate(n, 2, labelled=0)) for n in (1, LEADS)]

    def report(title):
        start, whole = (min(seconds(site, "score_leads", file) for _ in range(ROUNDS)) for file in files)
        print(
            f"{title}: {start:.2f} s to start, then {(whole - start) / LEADS * 1e6:.1f} µs a lead", flush=True
        )

    site.python("Rule.objects.update(is_on=False)")
    report("No rules")
    site.python("Rule.objects.update(is_on=True)")
    report("Starter rules")
    for numbers in (range(10), range(10, 100_000)):
        (sheet := site.folder / "rules.csv").write_text(
            "action,field,value,reason\n" + "".join(rule_rows(numbers))
        )
        took = seconds(site, "import_rules", sheet)
        report(f"And {numbers.stop:,} rules (imported in {took:.1f} s)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Installation(Path(scratch)) as installation:
        main(installation)
