import { expose } from 'comlink';
import { BenchmarkHost } from './benchmark/benchmark-host.ts';

expose(BenchmarkHost);
