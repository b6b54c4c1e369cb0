//! `serve run`, `serve deploy`, and the applications of a Serve config.

use super::flags::{Flag, Flags};
use super::frameworks::rayllm;
use super::launcher::{Launcher, Passage, Process};
use super::submission::options_and_operands;
use crate::ray::job::plan::{Crash, Location, Role};
use crate::ray::job::python::launched::{Application, Entry, ModelFile};
use crate::ray::read::workload::{applications, config_problems, document};
use crate::report::Effect;
use crate::syntax::python::FileId;
use crate::syntax::shell::Word;
use crate::syntax::tree::{Data, Entries, Item};

const NAME: Flag = Flag::new(&["--name"], "");
const ROUTE_PREFIX: Flag = Flag::new(&["--route-prefix"], "");

impl Launcher<'_> {
    /// `words` follow `serve run` or `serve deploy`.
    pub fn run_serve(&mut self, words: &[Word], client: &Process) {
        let (options, operands) = options_and_operands(words, false);
        let Some((target, arguments)) = operands.split_first() else {
            let message = "serve is given no config and no import path.".into();
            return self.stop(client.location(), message, "Name the config's file, or the application as module:name.");
        };
        let mut process = client.clone();
        let flags = Flags::new(&options, client);
        self.enter_runtime_env(&flags, &mut process);
        // It replaces what the last such command deployed, unless it has a name of its own.
        if !flags.is_set(&NAME) {
            for name in std::mem::take(&mut self.serving) {
                self.plan.end_application(&name);
            }
        }
        let (name, location) = (target.to_string(), client.passage.location(target.span));
        if [".yaml", ".yml", ".json"].iter().any(|end| name.ends_with(end)) {
            let path = self.find_file(client.directory.join_word(target).candidates()).unwrap_or_default();
            return match self.files.text(&path).and_then(document) {
                Some(config) => self.deploy_config(&config, &Process { passage: Passage::file(&path), ..process }),
                None => self.leave_code(&name, &location),
            };
        }
        let (mut application, mut args) = (Entries::default(), Entries::default());
        for (key, value) in arguments.iter().filter_map(|word| word.split_once('=')) {
            let value = value.text().map_or(Data::Unknown(key.into()), |text| Data::String(text.into()));
            args.put(key, &value.derived(location.span));
        }
        application.put("import_path", &Data::String(name.into()).derived(location.span));
        for (key, flag) in [("name", &NAME), ("route_prefix", &ROUTE_PREFIX)] {
            application.put_some(key, flags.find(flag).map(|(_, word)| Item::word(&word.to_string())).as_ref());
        }
        application.put("args", &args.map(location.span));
        self.deploy(&application.map(location.span), None, &location, process);
    }

    /// The config is written in the file of the process's passage. Serve starts all its applications at once.
    pub fn deploy_config(&mut self, config: &Item, process: &Process) {
        let whole = process.passage.location(config.span());
        for (span, problem) in config_problems(config, self.files.given.text_of(&whole)) {
            let (location, message) = (process.passage.location(span), problem.message.to_string());
            match problem.effect {
                Effect::Unknown => self.leave_unmodelled(&message, &location),
                _ => self.plan.crash(Crash {
                    location,
                    message,
                    help: problem.help.to_string(),
                    effect: Effect::Rejects,
                }),
            }
        }
        let (capacity, mut started) = (config.get("target_capacity").and_then(Item::as_decimal), vec![]);
        for application in applications(config) {
            let location = process.passage.location(application.get("import_path").unwrap_or(application).span());
            if self.may_start(&location) {
                let work = self.plan.submit(Role::Process, vec![]);
                self.within(work, |launcher| launcher.deploy(application, capacity, &location, process.clone()));
                started.push(work);
            }
        }
        self.plan.wait_for_all(started, &whole);
    }

    fn deploy(&mut self, config: &Item, target_capacity: Option<f64>, location: &Location, mut process: Process) {
        if let Some(runtime_env) = config.get("runtime_env") {
            process.enter(runtime_env);
        }
        // A deployment's own variables are set for its replicas, but not for the import that builds it.
        for deployment in config.children_at(&["deployments"]) {
            let names = deployment.children_at(&["ray_actor_options", "runtime_env", "env_vars"]).iter().map(Item::key);
            process.command.env.extend(names.map(|name| (name.to_owned(), Word::at_run_time(name))));
        }
        let import_path = config.get("import_path").and_then(Item::as_str).unwrap_or_default();
        let (module, attribute) = import_path.split_once(':').or(import_path.rsplit_once('.')).unwrap_or_default();
        let is_own = !module.is_empty() && !module.starts_with("ray.");
        let found = if is_own { self.find_module(module, "__init__", &process) } else { None };
        let program = &self.files.program;
        let is_rayllm = found.is_none() && rayllm::is_meant(module);
        let models = if is_rayllm { rayllm::models(config) } else { config.children_at(&["args", "llm_configs"]) };
        let model_files: Vec<ModelFile> =
            models.iter().filter_map(|model| self.model_file(model.as_str()?, &process)).collect();
        let with_models = is_rayllm.then(|| rayllm::with_deployments(config, &model_files));
        let name = config.get("name").and_then(Item::as_str).unwrap_or("default");
        self.serving.push(name.to_owned());
        let application = Application {
            name,
            config: with_models.as_ref().unwrap_or(config),
            file: program.find(&location.file).unwrap_or(FileId::MAIN),
            code: (found.is_some() || module.starts_with("ray.")).then_some((module, attribute)),
            target_capacity,
            model_files,
        };
        let root = found.map(|(_, root)| root).unwrap_or_default();
        self.run_program(program, &Entry::Application(application), &root, &[], &process);
    }

    fn model_file(&mut self, written: &str, process: &Process) -> Option<ModelFile> {
        let path = self.find_file(process.directory.join(written).candidates())?;
        let (file, config) = (self.files.program.find(&path)?, document(self.files.text(&path)?)?);
        Some(ModelFile { written: written.to_owned(), file, config })
    }
}
