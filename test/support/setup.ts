import 'reflect-metadata';
import * as fc from 'fast-check';

fc.configureGlobal({ seed: 8093 });
