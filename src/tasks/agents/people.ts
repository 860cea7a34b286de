/** The words of facts about people. Every relation goes both ways: if Ada is Bob's twin, Bob is Ada's. */
import { wordsOf } from './world.ts';

export const PEOPLE = wordsOf('ada bob cy dee eli fay gus hal ivy jo kit lou max ned oda pia');
export const RELATIONS = wordsOf(
  'twin rival friend partner cousin neighbour classmate teammate penpal roommate colleague spouse',
);
