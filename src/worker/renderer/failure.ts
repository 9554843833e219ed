import type { RenderAnswer } from '../../core/render/messages.ts';

type Kind = Extract<RenderAnswer, { failure: string }>['failure'];

/** Its message is a sentence for the user. */
export class RenderFailure extends Error {
  readonly kind: Kind;

  constructor(kind: Kind, detail: string) {
    super(detail);
    this.kind = kind;
  }
}
