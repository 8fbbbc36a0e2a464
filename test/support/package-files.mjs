// The package checks of @iobroker/testing, which are written for mocha.
import './loopback-only.mjs';
import { tests } from '@iobroker/testing';

tests.packageFiles(process.cwd());
