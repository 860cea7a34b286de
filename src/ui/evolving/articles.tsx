/** "How it works", for the families in which more than weights is learnt. */
import { recipeOf, usePage } from '../state/store.ts';

function FromMemory() {
  return (
    <article>
      <h2>Learning by what it reads</h2>
      <p>
        A model can improve with no change to its weights. After an attempt, the{' '}
        <b className="solver">solver</b> reads what happened and writes something down: a note on where to
        look, or a <em>tool</em> made of the calls that worked. What bears on a later problem is put in its
        prompt. Some methods keep only the last few attempts, and some train the weights as well.
      </p>
      <p>
        The base was pretrained to write such things and to follow them, but not on the facts that they hold.
        So the gain can be read, and it can be taken away. Where there is a memory, the chart also shows the
        same weights without it.
      </p>
      <p>
        A memory keeps whatever worked, and that need not be what you wanted. One shortcut that breaks a rule,
        once saved, is handed to every later attempt.
      </p>
    </article>
  );
}

function FromEvolution() {
  return (
    <article>
      <h2>Learning by selection</h2>
      <p>
        Some things have no gradient: a program, a reward, a learning rate, the text to train on. They can
        still be varied and measured. A <em>population</em> keeps the fittest, and makes new members by
        changing them a little.
      </p>
      <p>
        The fitness of a reward or of some training data is what it teaches. So an <em>inner run</em> trains a
        copy of the <b className="solver">solver</b> on it, and an exam gives the score. Where a model writes
        the candidates, that score is also its reward, and it learns to write better ones.
      </p>
      <p>
        All this trying is costly. Every token that a copy samples is counted, so a comparison at equal tokens
        shows whether the search paid for itself.
      </p>
    </article>
  );
}

function FromSearch() {
  return (
    <article>
      <h2>Learning over many steps</h2>
      <p>
        When an answer takes many steps, one reward at the end says little about which of them mattered, and a
        long run of right steps seldom happens by chance.
      </p>
      <p>
        A <em>tree search</em> tries several next steps and returns most often to those that have led to right
        answers, while a <em>scorer</em> learns to guess their worth in advance. Other methods let the{' '}
        <b className="solver">solver</b>'s episodes grow longer by degrees, make new problems from its
        failures, or have a model mark each step.
      </p>
      <p>
        The number to trust is held-out accuracy. It is measured against the truth, on problems that nobody
        trains on, with whatever search or memory the method answers by.
      </p>
    </article>
  );
}

export function Article() {
  const { family } = usePage(recipeOf);
  return family === 'memory' ? <FromMemory /> : family === 'evolution' ? <FromEvolution /> : <FromSearch />;
}
