// Runs @iobroker/repochecker's own rules on the working directory. Arguments: where it is installed, and a file for the report.
// Its command line cannot be used: even with --local it asks GitHub and npm first.
import './loopback-only.mjs';
import childProcess from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

childProcess.exec = childProcess.execSync = (command) => {
  throw new Error(`${command} would ask the registry`);
};

const [installation, reportFile] = process.argv.slice(2);
const load = (name) => createRequire(`${installation}/`)(`@iobroker/repochecker/lib/${name}.js`);
const [common, config] = [load('common'), load('config')];
const [manifest, ioManifest, code] = ['M0000_PackageJson', 'M1000_IOPackageJson', 'M5000_Code'].map(load);
const ignoring = load('M9000_GitNpmIgnore');

// The rules read the adapter's name from the repository's address, so there has to be one.
const address = 'https://repository.invalid/owner/ioBroker.mcp';
const context = {
  checks: [],
  warnings: [],
  errors: [],
  repository: 'owner/ioBroker.mcp',
  branch: 'main',
  githubUrlOriginal: address,
  githubUrlApi: address,
  githubUrl: address,
  githubApiData: { name: 'ioBroker.mcp', html_url: address, git_url: address, ssh_url: address, clone_url: address },
};
common.setLocal(true);
common.initAxios(context);
// The README's rules would ask GitHub for the list of files.
common.getFilesList = async () => context.filesList;
for (const step of [
  config.initConfig,
  manifest.getPackageJson,
  ioManifest.getIOPackageJson,
  code.getFilesList,
  config.updateConfig,
  manifest.checkPackageJson,
  ioManifest.checkIOPackageJson,
  code.checkCode,
  manifest.checkEslintFileChecks,
  load('M3000_Testing').checkTests,
  load('M6000_Readme').checkReadme,
  load('M7000_License').checkLicenseFile,
  ignoring.checkNpmIgnore,
  ignoring.checkGitIgnore,
  load('postprocessing').postprocessing,
])
  await step(context);

const { checks, errors, warnings } = context;
writeFileSync(reportFile, JSON.stringify({ passed: checks, findings: [...errors, ...warnings] }));
