use crate::check::Checker;
use crate::yarn::settings::{Limits, Settings};
use crate::yarn::wording::Complaint;

/// The settings that a request is judged against.
pub(crate) struct Setup<'a> {
    pub settings: &'a Settings<'a>,
    pub limits: Limits,
    /// False when the limits are only Hadoop's defaults, or cannot be relied on. They then only warn.
    pub binds: bool,
    /// False if the settings cannot be read in full, or would stop the ResourceManager.
    pub is_sound: bool,
}

impl Setup<'_> {
    pub fn open(cx: &mut Checker, work: &mut dyn FnMut(&Setup, &mut Checker)) {
        let (errors, is_given) = (cx.errors(), cx.context("settings").is_some());
        if !is_given {
            cx.skip("settings");
        }
        let opened = Settings::open(cx);
        let settings = &opened.as_ref().map(|opened| Settings::of(opened, cx)).unwrap_or_default();
        let limits = Limits::read(cx, settings);
        let is_known = opened.is_some() == is_given && !settings.is_partial() && !limits.is_calculator_foreign;
        let is_sound = is_known && cx.errors() == errors;
        work(&Setup { settings, limits, binds: is_given && is_sound, is_sound }, cx);
    }

    /// Follows the value of a limit in a message.
    pub fn by_default(&self) -> &'static str {
        if self.binds { "" } else { " by default" }
    }

    /// Reports that a key needs another value. The complaint is given the two as its texts.
    pub fn ask_for(&self, key: &str, value: &str, complaint: &Complaint, cx: &mut Checker) {
        let fix = self.settings.put(&["Set it to ", value].concat(), key, value);
        self.settings.report_on(self.settings.entry(key), complaint.about(&[key, value]).fix(fix));
        self.settings.flush(cx);
    }
}
