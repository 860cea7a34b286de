export * from './elementwise-ops.ts';
export * from './matrix-ops.ts';
export * from './network-ops.ts';
export * from './shape-ops.ts';
