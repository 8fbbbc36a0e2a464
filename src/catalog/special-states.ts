const SCRIPT_SWITCH = /^javascript\.\d+\.scriptEnabled\./;
const OF_INSTANCE_OR_HOST = /^system\.(?:adapter\.[^.]+\.\d+|host\.[^.]+)(?=\.)/;
const DEBUGGER = /^(javascript\.\d+)\.debug\.to$/;

/** The javascript adapter starts and stops a script, with full rights, when such a state is commanded. */
export function isScriptSwitch(id: string): boolean {
  return SCRIPT_SWITCH.test(id);
}

/** The javascript adapter hands what is written there to its debugger, which runs it. */
export function isDebuggerInput(id: string): boolean {
  return DEBUGGER.test(id);
}

/** The script, instance or host that a write to this state starts, stops or reconfigures. */
export function objectControlledBy(id: string): string | undefined {
  if (isScriptSwitch(id)) return id.replace(SCRIPT_SWITCH, 'script.js.');
  return isDebuggerInput(id) ? id.replace(DEBUGGER, 'system.adapter.$1') : OF_INSTANCE_OR_HOST.exec(id)?.[0];
}

/** The owner's own variables have no device behind them, so their `ack` is only data. */
export function isVariable(id: string): boolean {
  return /^(?:0_userdata|javascript)\./.test(id) && !isScriptSwitch(id) && !isRuleMemory(id);
}

/** Where a rule's script keeps its waits and runs, with values of the states that it reads. */
export function isRuleMemory(id: string): boolean {
  return /^javascript\.\d+\.ruleMemory(?:\.|$)/.test(id);
}
