export const SEVERITIES = ['error', 'warning', 'info'] as const;

export interface Finding {
  severity: (typeof SEVERITIES)[number];
  kind: string;
  subject: string;
  message: string;
  nextStep: string;
}
