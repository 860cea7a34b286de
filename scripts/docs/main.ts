/** `npm run docs`: rewrites the generated parts of the reference pages. */
import { readResults, writeDocs } from './pages.ts';

writeDocs(readResults());
