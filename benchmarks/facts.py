"""Whether replies keep the facts that they are given: `python -m benchmarks.facts [MODEL]`.

It prints each request, the reply and what penname says that it lacks, for a reader to check.
The requests are model-written, and the people in them are made up.
"""

import sys

import penname
from benchmarks.speed.measure import EXAMPLES

STYLES = ("narrator", "seafarer")
REQUESTS = [
    "Reply to Priya: the flat is free from 3 to 10 May, and the key is with Mr Olsen next door.",
    "Reply to Colin: I got the parcel on Tuesday, but 2 of the 6 plates were broken.",
    "Reply to Ms Abara: I accept the job, and can start on 1 September.",
    "Reply to Jonas: lunch on Thursday at 12:30 suits me, and I will bring Maud.",
    "Reply to Helen: sorry, I can't lend the van this Saturday, because Rafael has it until Sunday.",
    "Reply to Dr Whitlock: please move my appointment from 14 March to 21 March.",
    "Write a short post from these notes: walked 18 miles to Alnwick, took 7 hours, it rained all day.",
    "Write a short post from these notes: the choir sings on 5 December at 7 pm, tickets cost £8.",
    "Write a short post from these notes: planted 40 tulips in October, squirrels ate all but 9.",
    "Write a short post from these notes: our dog Pilot turned 12 on Monday, and still steals socks.",
    "Write a short post from these notes: the book sale raised $615, thanks to Ingrid and Sam.",
    "Write a short post from these notes: moved to Leeds in 2019, stayed 5 years, leaving on Friday.",
]


def measure(writer: penname.Writer) -> None:
    whole = 0
    for name in STYLES:
        style = penname.Style.from_files(EXAMPLES / f"{name}.txt")
        for request, out in zip(REQUESTS, writer.write_many(REQUESTS, style, seed=0), strict=True):
            print(f"## {request}\n\n{out.text}\n\nLacks: {'; '.join(out.missing) or 'nothing'}\n", flush=True)
            whole += not out.missing
    print(f"{whole} of {len(STYLES) * len(REQUESTS)} replies lack nothing, by penname's own check.")


if __name__ == "__main__":
    measure(penname.load(*sys.argv[1:2]))
