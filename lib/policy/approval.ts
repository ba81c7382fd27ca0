/** Asks the person at the machine, in a way that the model cannot answer. */
export interface Approver {
  /** `question` names the action and may quote untrusted text. False for "no" and for no answer in time. */
  ask(question: string, signal: AbortSignal): Promise<boolean>;
}
