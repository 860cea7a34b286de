import { expose } from 'comlink';
import { RunHost } from './run-host.ts';

expose(new RunHost());
