// The probe's part in a dedicated worker, ahead of the worker's own script.

import { prototypeOf } from './built-ins';
import { warnOfLargeBodies } from './large-bodies';

warnOfLargeBodies(prototypeOf('WorkerGlobalScope')!);
