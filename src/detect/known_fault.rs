//! Matches findings to the faults that a product's file describes.

use super::{analysis::Analysis, thresholds::TELLING};
use crate::{
    config::{KnownFault, Product},
    record::{Detail, Finding},
    system::products,
};

const NEARLY_FULL: f64 = 0.8;

/// A finding that a product's file explains.
#[derive(Clone, Copy)]
pub(crate) struct Recognized<'a> {
    pub(crate) product: &'a Product,
    pub(crate) fault: &'a KnownFault,
    pub(crate) finding: &'a Finding,
}

impl Analysis {
    pub(crate) fn recognize<'a>(&'a self, finding: &'a Finding) -> Option<Recognized<'a>> {
        let (product, fault) = match &finding.detail {
            // A product's file speaks of a resource that has run out.
            Detail::Level(levels)
                if finding.signal.can_run_out() && levels.fill().is_some_and(|fill| fill < NEARLY_FULL) =>
            {
                return None;
            }
            Detail::Level(_) => {
                let metric = &self.series_of(finding)?.metric;
                let (product, _) = self.config.query_named(metric)?;
                let shows_it = |fault: &&KnownFault| fault.series.iter().any(|name| name.replace('_', "-") == *metric);
                (&**product, product.faults.iter().find(shows_it)?)
            }
            Detail::Log { example, gist, during: 1.., .. } => {
                let product = products::of_component(
                    &self.telemetry,
                    finding.named_callee().unwrap_or(&finding.component),
                    &self.config,
                )?;
                (product, product.fault_in_log(gist).or_else(|| product.fault_in_log(example))?)
            }
            _ => return None,
        };
        Some(Recognized { product, fault, finding })
    }

    /// Of the known faults that these findings show about as clearly as `lead` shows its own, the deepest.
    pub(crate) fn deepest_known<'a>(
        &'a self,
        lead: &Finding,
        findings: impl Iterator<Item = &'a Finding>,
    ) -> Option<Recognized<'a>> {
        let known = findings
            .filter(|finding| finding.weight >= TELLING * lead.weight)
            .filter_map(|finding| self.recognize(finding));
        let depth =
            |known: &Recognized<'_>| known.product.faults.iter().position(|fault| std::ptr::eq(fault, known.fault));
        // What every process has says less than what this product has, and its own word more than a client's.
        known.min_by_key(|known| (known.product.runtime, depth(known), known.finding.named_callee().is_some()))
    }
}
