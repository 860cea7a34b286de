/** Runs asynchronous jobs one at a time, in the order they were asked for. One that fails does not stop the rest. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  add<T>(job: () => Promise<T> | T): Promise<T> {
    const result = this.last.then(job);
    this.last = result.catch(() => undefined);
    return result;
  }
}
