//! `vllm serve`, by the flags of `vllm/engine/arg_utils.py`.

use crate::ray::job::launch::flags::{Flag, Flags};
use crate::ray::job::launch::launcher::{Launcher, Process};
use crate::ray::job::libraries::vllm::{Backend, Engine};
use crate::ray::job::plan::Cause;
use crate::syntax::shell::Word;

const TENSOR_SIZE: Flag = Flag::new(&["--tensor-parallel-size", "-tp"], "1");
const PIPELINE_SIZE: Flag = Flag::new(&["--pipeline-parallel-size", "-pp"], "1");
const PREFILL_SIZE: Flag = Flag::new(&["--prefill-context-parallel-size", "-pcp"], "");
const DATA_SIZE: Flag = Flag::new(&["--data-parallel-size", "-dp"], "1");
const BACKEND: Flag = Flag::new(&["--distributed-executor-backend"], "");
const DATA_BACKEND: Flag = Flag::new(&["--data-parallel-backend", "-dpb"], "");
/// What earlier versions have in place of the backend.
const WORKER_USE_RAY: Flag = Flag::new(&["--worker-use-ray"], "");
const CONFIG: Flag = Flag::new(&["--config"], "");

impl Launcher<'_> {
    pub fn run_vllm(&mut self, args: &[Word], process: &Process) {
        let mut flags = Flags::new(args, process);
        if flags.is_set(&CONFIG) {
            self.leave_unmodelled(
                "vLLM's config file was not read, and it may set other sizes.",
                &flags.location(&CONFIG),
            );
        }
        let [is_on_ray, has_ranks_on_ray] =
            [&BACKEND, &DATA_BACKEND].map(|flag| flags.text(flag, self).as_deref() == Some("ray"));
        if !is_on_ray && !has_ranks_on_ray && !flags.is_set(&WORKER_USE_RAY) {
            let sentence = "Without --distributed-executor-backend ray, vLLM takes its GPUs without asking Ray, so they are not counted.";
            return self.leave_unmodelled(sentence, &process.location());
        }
        let workers = [&TENSOR_SIZE, &PIPELINE_SIZE, &PREFILL_SIZE].map(|flag| flags.count(flag, self).max(1));
        let ranks = (has_ranks_on_ray || flags.is_set(&DATA_SIZE)).then(|| flags.count(&DATA_SIZE, self));
        if !has_ranks_on_ray && ranks > Some(1) {
            self.leave_unmodelled(
                "Only the first of vLLM's data-parallel ranks is counted.",
                &flags.location(&DATA_SIZE),
            );
        }
        let engine = Engine {
            origin: flags.origin("vLLM's engine", &TENSOR_SIZE),
            workers: workers.into_iter().fold(1, usize::saturating_mul),
            backend: Backend::Ray,
            ranks_on_ray: ranks.filter(|_| has_ranks_on_ray),
            gpus_per_worker: 1.0,
        };
        if self.is_on_head == Some(false) {
            let cause = Cause::Unmodelled("vLLM starts on a worker here, and it is not known which.".into());
            self.plan.leave_uncounted(cause.clone(), &process.location());
            return self.plan.perhaps(cause, &process.location(), |plan| engine.start(None, plan));
        }
        engine.start(None, &mut self.plan);
    }
}
