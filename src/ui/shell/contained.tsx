import { Component, type ReactNode } from 'react';
import { messageOf } from '../../model/errors.ts';

interface Props {
  readonly name: string;
  readonly children: ReactNode;
}

/** A run file can hold episodes that no task would write. One view failing on them must not blank the page. */
export class Contained extends Component<Props, { fault?: string | undefined }> {
  override state: { fault?: string | undefined } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.fault === undefined) return this.props.children;
    return (
      <div className="notice error" role="alert">
        <p>
          The {this.props.name} cannot be drawn: {this.state.fault}. The run is unharmed.
        </p>
        <button type="button" className="button small" onClick={() => this.setState({ fault: undefined })}>
          Draw again
        </button>
      </div>
    );
  }
}
