/** The questions that every method answers, and the answers that it may give. The gallery's map is drawn from them. */

export interface Answer {
  readonly title: string;
  readonly summary: string;
}

export const QUESTIONS = {
  problems: {
    title: 'Who writes the problems?',
    answers: {
      generator: { title: "The task's generator", summary: 'Problems are taken as they come.' },
      selected: {
        title: 'The generator, but not all count',
        summary: 'The method picks the ones that have most to teach.',
      },
      rewritten: {
        title: 'A model rewrites earlier ones',
        summary: 'New problems are edits or variants of old ones.',
      },
      challenger: { title: 'A challenger', summary: 'A second player learns what to ask.' },
      solver: { title: 'The solver itself', summary: 'One model both asks and answers.' },
      opponent: { title: 'An opponent', summary: "In a game, each of the other side's moves is a problem." },
    },
  },
  reward: {
    title: 'Where does the reward come from?',
    answers: {
      verifier: { title: 'A verifier', summary: 'A program knows whether the answer is right.' },
      shaped: {
        title: 'A verifier, and a bonus',
        summary: 'Calling a tool, mending a mistake or a good self-score also pays.',
      },
      vote: { title: 'Its own vote', summary: 'The commonest answer is taken to be right.' },
      peers: { title: "Other models' votes", summary: 'A model does not label its work alone.' },
      confidence: { title: 'Its own confidence', summary: 'Nobody reads the answer at all.' },
      judge: { title: 'A model that judges', summary: 'A verdict stands in for the truth.' },
      model: {
        title: 'A reward model',
        summary: 'It is fitted to a few labels, and then scores every reply.',
      },
      prompt: {
        title: 'What was asked for',
        summary: 'A reply that was asked to be good is taken to be good.',
      },
      author: { title: "The problem's author", summary: 'Whoever wrote the problem also gives its answer.' },
      teacher: { title: 'A copy with a hint', summary: 'It rates every token of an attempt.' },
      game: { title: 'Who wins', summary: 'The rules of the game pay one side what the other loses.' },
    },
  },
  learners: {
    title: 'What is updated?',
    answers: {
      solver: { title: 'The solver alone', summary: 'One adapter learns one job.' },
      roles: {
        title: 'One model, in several roles',
        summary: 'The adapter that solves also learns to ask, to judge or to play the other side.',
      },
      pair: { title: 'A solver and a challenger', summary: 'Each has an adapter and an aim of its own.' },
      several: { title: 'Peers or rivals', summary: 'Other solvers, opponents or critics learn beside it.' },
      context: {
        title: 'Only what it reads',
        summary: 'No weight changes. Notes, tools or earlier attempts do.',
      },
      memory: { title: 'The solver, and its memory', summary: 'Its weights and its notes change together.' },
      teacher: {
        title: 'The way that it is taught',
        summary: 'A reward, an edit or some data is paid by what it teaches.',
      },
    },
  },
  update: {
    title: 'How does the solver learn?',
    answers: {
      group: {
        title: 'Against its group, as in GRPO',
        summary: "An advantage is the reward less the group's mean, over the group's deviation.",
      },
      centred: {
        title: 'Against its group, undivided',
        summary: 'An advantage is the reward less a mean, and keeps its size.',
      },
      reweighted: {
        title: 'Against its group, reweighted',
        summary: 'Rare successes, sure attempts or clear votes count for more.',
      },
      baseline: {
        title: 'Against a wider baseline',
        summary: "REINFORCE, less the whole batch's mean or a moving one.",
      },
      imitation: { title: 'By imitation', summary: 'A supervised loss on replies of its own.' },
      preference: {
        title: 'From pairs, as in DPO',
        summary: 'It moves towards a chosen reply, and away from a rejected one.',
      },
      distillation: {
        title: 'From a teacher, token by token',
        summary: 'A copy that has seen a hint says which tokens mattered.',
      },
      reading: { title: 'By reading', summary: 'What it has learnt is put in its prompt.' },
      noise: { title: 'Without a gradient', summary: 'It moves towards the noisy copies that did best.' },
    },
  },
} as const satisfies Record<string, { title: string; answers: Record<string, Answer> }>;

export type Question = keyof typeof QUESTIONS;

/** A method's answer to each question, at its default settings. */
export type Parts = { readonly [Asked in Question]: keyof (typeof QUESTIONS)[Asked]['answers'] };
