export function isRunning(pid: number): boolean;
export function removeFolder(folder: string): Promise<void>;
export function temporaryFolder(): Promise<string>;
export function cachedFolder(name: string, fill: (folder: string) => Promise<void>): Promise<string>;
