import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Messages, type SentMessage } from '../../messages/messages.js';

class SendMessageInput {
  @Text('The message', { max: LIMITS.messageCharacters })
  text!: string;

  @Text('Or subject', { optional: true, max: LIMITS.messageTitleCharacters })
  title?: string;

  @Text("Known recipients, or a speaker or its room. Default: the messenger's own", { optional: true })
  to?: string;

  @Text('telegram, email, ntfy, pushover, signal, whatsapp, sayit, alexa or sonos', { optional: true })
  via?: string;
}

@Tool({
  name: 'send_message',
  title: 'Send a message',
  description:
    "Sends or speaks a text through the home's own adapters, to recipients that they know. It cannot be undone.",
  input: SendMessageInput,
  toolset: 'automation',
  effect: 'control',
  hints: { idempotent: false, openWorld: true },
})
export class SendMessageTool implements ToolHandler<SendMessageInput> {
  constructor(private readonly messages: Messages) {}

  run(caller: Caller, input: SendMessageInput): Promise<SentMessage> {
    return this.messages.send(caller, input);
  }
}
