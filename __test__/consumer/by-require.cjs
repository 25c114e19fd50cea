require('./job.cjs').doJob(require('@intentic/browser'));
