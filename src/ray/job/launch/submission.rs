//! `ray job submit` and KubeRay's RayJob: an entrypoint, run by an actor that holds the entrypoint's resources.

use super::flags::{Flag, Flags};
use super::launcher::{Launcher, Passage, Process};
use crate::ray::job::libraries::Origin;
use crate::ray::job::plan::{Demand, HolderKind, Location, Needs};
use crate::ray::model::bundle::Bundle;
use crate::ray::read::workload::{Workload, document, embedded_document, json_resources};
use crate::report::Within;
use crate::report::wording::Numeral;
use crate::syntax::shell::Word;
use crate::syntax::tree::{Data, Item};
use crate::tape::{Span, Text};

const ENTRYPOINT: &str = "the entrypoint";

const QUANTITIES: [(&str, Flag); 3] = [
    ("CPU", Flag::new(&["--entrypoint-num-cpus"], "")),
    ("GPU", Flag::new(&["--entrypoint-num-gpus"], "")),
    ("memory", Flag::new(&["--entrypoint-memory"], "")),
];
const RESOURCES: Flag = Flag::new(&["--entrypoint-resources"], "");
const LABEL_SELECTOR: Flag = Flag::new(&["--entrypoint-label-selector"], "");
const RUNTIME_ENV_FILE: Flag = Flag::new(&["--runtime-env"], "");
const RUNTIME_ENV_JSON: Flag = Flag::new(&["--runtime-env-json"], "");
const WORKING_DIR: Flag = Flag::new(&["--working-dir", "--app-dir", "-d"], "");

/// The options of `ray job submit`, `serve run` and `serve deploy` that take no value.
const SWITCHES: &[&str] = &["--no-wait", "--verbose", "-v", "--blocking", "--non-blocking", "--reload", "-r"];

/// Parts the words of such a command into its options and the rest. The options end at `--`, or with `stops_at_first` at
/// the first other word.
pub fn options_and_operands(words: &[Word], stops_at_first: bool) -> (Vec<Word>, Vec<Word>) {
    let (mut options, mut operands, mut words) = (vec![], vec![], words.iter().cloned());
    while let Some(word) = words.next() {
        let (start, is_option) = (word.prefix(), word.prefix().starts_with('-'));
        if start == "--" {
            break;
        }
        let value = (is_option && !start.contains('=') && !SWITCHES.contains(&start)).then(|| words.next()).flatten();
        if is_option { &mut options } else { &mut operands }.extend([word].into_iter().chain(value));
        if !is_option && stops_at_first {
            break;
        }
    }
    operands.extend(words);
    (options, operands)
}

/// A scalar as the text of a variable.
fn as_text(value: &Item) -> Option<String> {
    match value.data() {
        Data::String(text) => Some(text.to_string()),
        _ => value.as_number().map(|number| Numeral(number).to_string()),
    }
}

impl Process {
    /// Takes on the variables and the folder of a runtime environment.
    pub fn enter(&mut self, runtime_env: &Item) {
        for variable in runtime_env.children_at(&["env_vars"]) {
            let value = as_text(variable).map(|value| Word::known(&value, Span::default()));
            self.command.env.extend(value.map(|value| (variable.key().to_owned(), value)));
        }
        let folder = runtime_env.get("working_dir").and_then(Item::as_str).filter(|folder| !folder.ends_with(".zip"));
        self.directory = self.directory.join(folder.unwrap_or_default());
    }
}

impl Launcher<'_> {
    /// `words` follow `ray job submit`.
    pub fn submit(&mut self, words: &[Word], client: &Process) {
        let (options, entrypoint) = options_and_operands(words, true);
        let (mut flags, mut resources) = (Flags::new(&options, client), Bundle::new());
        for (name, flag) in &QUANTITIES {
            if let Some(quantity) = flags.number(flag, self) {
                resources.set(name, quantity);
            }
        }
        if let Some(json) = flags.text(&RESOURCES, self).filter(|json| !json.is_empty()) {
            self.add_custom(&json, &mut resources, flags.location(&RESOURCES));
        }
        if flags.is_set(&LABEL_SELECTOR) {
            self.leave_unmodelled(
                "The entrypoint's label selector is left out of account.",
                &flags.location(&LABEL_SELECTOR),
            );
        }
        // The entrypoint runs on the cluster, which does not see the variables of the shell that submits it.
        let mut supervisor = client.clone();
        supervisor.command.env = self.head_env.clone();
        self.enter_runtime_env(&flags, &mut supervisor);
        let Some(process) = supervisor.starting(&entrypoint) else {
            return self.stop(
                client.location(),
                "ray job submit is given no entrypoint.".into(),
                "Write the command after --.",
            );
        };
        let origin = flags.origin(ENTRYPOINT, &QUANTITIES[1].1);
        self.supervise(&origin, resources, |launcher| launcher.start(&process));
    }

    pub fn enter_runtime_env(&mut self, flags: &Flags, process: &mut Process) {
        for flag in [&RUNTIME_ENV_FILE, &RUNTIME_ENV_JSON] {
            let Some((name, word)) = flags.find(flag) else { continue };
            let runtime_env = if name.ends_with("json") {
                document(&Text::new(&word.to_string(), "".into(), Within::default()))
            } else {
                self.find_file(process.directory.join_word(word).candidates())
                    .and_then(|path| document(self.files.text(&path)?))
            };
            match runtime_env {
                Some(runtime_env) => process.enter(&runtime_env),
                None => self.leave_unmodelled(
                    "This runtime environment was not read, and it may set variables.",
                    &flags.location(flag),
                ),
            }
        }
        if let Some((_, folder)) = flags.find(&WORKING_DIR) {
            process.directory = process.directory.join_word(folder);
        }
    }

    /// The process in which the head of a manifest's cluster starts its workload.
    pub fn process_on_head(&self, workload: &Workload) -> Process {
        let variable = |entry: &Item| {
            let name = entry.get("name")?.as_str()?;
            let value = entry.get("value").and_then(as_text).map(|value| Word::known(&value, Span::default()));
            Some((name.to_owned(), value.unwrap_or_else(|| Word::at_run_time(name))))
        };
        let env = workload.head_variables().iter().filter_map(variable).chain(self.head_env.clone());
        Process::bare(env.collect(), workload.manifest.span())
    }

    pub fn run_ray_job(&mut self, spec: &Item, mut process: Process) {
        let Some(entrypoint) = spec.get("entrypoint") else { return };
        let at = |item: &Item| Location { span: item.span(), ..Location::default() };
        let mut resources = Bundle::new();
        for (name, key) in [("CPU", "entrypointNumCpus"), ("GPU", "entrypointNumGpus")] {
            resources.set(name, spec.get(key).and_then(Item::as_decimal).unwrap_or(0.0));
        }
        if let Some(custom) = spec.get("entrypointResources").filter(|custom| custom.truth() == Some(true)) {
            self.add_custom(custom.as_str().unwrap_or_default(), &mut resources, at(custom));
        }
        if let Some(runtime_env) =
            spec.get("runtimeEnvYAML").and_then(|string| embedded_document(string, self.files.given.text))
        {
            process.enter(&runtime_env);
        }
        process.command.span = entrypoint.span();
        let text = entrypoint.as_str().unwrap_or_default().trim_end();
        let passage = Passage::of(text, at(entrypoint), self.files.given);
        let origin = Origin { name: ENTRYPOINT.into(), location: at(entrypoint), inputs: vec![] };
        self.plan.connects = true;
        self.supervise(&origin, resources, |launcher| launcher.run_script(text, &passage, &[], &process));
    }

    fn add_custom(&mut self, json: &str, resources: &mut Bundle, location: Location) {
        let Some(entries) = json_resources(&Item::word(json), json) else {
            let message = "The entrypoint's resources are not a JSON object of numbers.".into();
            return self.stop(location, message, r#"Write them as '{"name": 1}'."#);
        };
        for entry in entries {
            resources.set(entry.key(), entry.as_number().unwrap_or(0.0));
        }
    }

    /// Runs an entrypoint on the head or, if it asks for resources, within an actor that holds them meanwhile.
    fn supervise(&mut self, origin: &Origin, resources: Bundle, run: impl FnOnce(&mut Self)) {
        let resources: Bundle = resources.iter().filter(|&(_, quantity)| quantity > 0.0).collect();
        if resources.iter().next().is_none() {
            return run(self);
        }
        if resources.get("GPU").is_some_and(|gpus| gpus > 1.0 && gpus.fract() != 0.0) {
            let message = "Ray refuses an entrypoint that asks for more than one GPU, but no whole number.".into();
            return self.stop(origin.location.clone(), message, "Ask for whole GPUs, or for a share of one.");
        }
        let holder = origin.holder(HolderKind::Actor, Needs::Actor(Demand::of(resources)), &mut self.plan);
        let actor = self.plan.ask(holder);
        self.within(actor, run);
        self.plan.wait_for_all(vec![actor], &origin.location);
    }
}
