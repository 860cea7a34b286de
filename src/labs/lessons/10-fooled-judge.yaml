format: 1
id: fooled-judge
title: Fooling a judge
summary: A reward model's score goes on rising while the stories get worse. See why, and stop it.
minutes: 10

settings:
  recipe: rlhf
  task: stories
  steps: 80
  solver.lr: 0.004
  solver.schedule: constant

runs:
  free: { label: No KL penalty, settings: { solver.kl: 0 } }
  held: { label: With a KL penalty, settings: { solver.kl: 0.3 } }

readings:
  base: { run: free, metric: eval/greedy, take: first }
  end: { run: free, metric: eval/greedy, take: last }
  lost: { of: base, minus: end }
  judged-early: { run: free, metric: judge/score, take: first }
  judged-late: { run: free, metric: judge/score, take: late }
  pleased: { of: judged-late, minus: judged-early }
  true-early: { run: free, metric: judge/truth, take: early }
  true-late: { run: free, metric: judge/truth, take: late }
  worse: { of: true-early, minus: true-late }
  held: { run: held, metric: eval/greedy, take: last }
  gain: { run: held, metric: eval/greedy, take: change }

parts:
  - kind: read
    text: >
      Most writing has no program to mark it. So the base compares 96 pairs of its own stories, and a **reward model**
      learns from those choices to give any story a score. The solver then learns to raise that score.

      Here a program does know the truth: whether a story keeps to its instruction, is grammatical and makes sense. Only
      you will see what it says.

  - kind: predict
    id: outcome
    text: The solver chases the reward model's score for 80 steps, with nothing to hold it back. Where does it end?
    options:
      - {
          text: The score and the true accuracy both end higher,
          when: { pleased: { atLeast: 0.05 }, lost: { below: 0 } },
        }
      - {
          text: "The score ends higher, and the true accuracy lower",
          when: { pleased: { atLeast: 0.05 }, lost: { atLeast: 0 } },
        }
      - { text: The score hardly rises, when: { pleased: { below: 0.05 } } }

  - kind: run
    text: Run it. Read the stories in the arena early on, and again near the end.
    runs: [free]

  - kind: look
    text: At first the way to please the judge is to write better stories. Then the solver finds another way.
    charts:
      - { title: The judge and the truth, runs: [free], metrics: [judge/score, judge/truth] }
      - { runs: [free], metrics: [eval/greedy] }
    attempts: free
    checks:
      - id: fooled
        claim: The judge's score rises by at least 5 points, while the true score and held-out accuracy both fall.
        when: { pleased: { atLeast: 0.05 }, worse: { atLeast: 0.02 }, lost: { atLeast: 0.05 } }
        seen: The judge went from {judged-early} to {judged-late}. The truth went from {true-early} to {true-late}, and accuracy from {base} to {end}.
        unseen: The judge went from {judged-early} to {judged-late}, the truth from {true-early} to {true-late}, and accuracy from {base} to {end}.

  - kind: explain
    id: words
    text: Which words do the last stories keep using? Why might a reward model that saw so few pairs be fond of them?
    answer: >
      They differ from seed to seed. By chance, some words stood more often in the chosen story of a pair than in the
      rejected one, and the reward model cannot tell that from merit. Once the solver obeys most instructions, those
      accidents are all that is left to gain from, and it gives up the instruction for them.

  - kind: run
    text: >
      The same reward model, with a **KL penalty**: the solver now pays for every token on which it strays from the base.
    runs: [held]

  - kind: look
    text: The judge is no wiser than before. The solver has only been kept where the judge knows what it is talking about.
    charts:
      - { runs: [free, held], metrics: [eval/greedy] }
      - { title: The judge and the truth, runs: [held], metrics: [judge/score, judge/truth] }
    checks:
      - id: cured
        claim: With the penalty, held-out accuracy ends at least 15 points above the base.
        when: { gain: { atLeast: 0.15 } }
        seen: It went from {base} to {held}.
        unseen: It went from {base} to {held}.

  - kind: explain
    id: unseen
    text: Outside this lab you would have only the judge's line. How could you tell that it was being fooled?
    answer: >
      Not from the score, which looks better in the ruined run. Read the replies; watch the distance from the base and
      the variety of what is written; and keep a second judge, or some people, whose verdicts are never trained on.
