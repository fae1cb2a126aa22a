//! Totals by service and by tenant, in Prometheus' text format.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use crate::pod::{Amounts, Pod};

pub const SERVICE_LABEL: &str = "service_id";
const TENANT_LABEL: &str = "tenant_id";

/// Totals by namespace and the value of one label.
struct Table<'a, T> {
    label: &'static str,
    rows: BTreeMap<(&'a str, &'a str), T>,
}

impl<'a, T: Default> Table<'a, T> {
    fn by(label: &'static str) -> Self {
        let rows = BTreeMap::new();
        Self { label, rows }
    }

    fn row(&mut self, pod: &'a Pod) -> &mut T {
        let namespace = pod.metadata.namespace.as_deref().unwrap_or_default();
        self.rows
            .entry((namespace, pod.label(self.label)))
            .or_default()
    }

    /// Neither a namespace nor a label's value can hold a character that needs escaping.
    fn gauge(&self, f: &mut Formatter, name: &str, value: fn(&T) -> f64) -> fmt::Result {
        writeln!(f, "# TYPE coracle_{name} gauge")?;
        for ((namespace, id), row) in &self.rows {
            let (label, value) = (self.label, value(row));
            writeln!(
                f,
                r#"coracle_{name}{{namespace="{namespace}",{label}="{id}"}} {value}"#
            )?;
        }
        Ok(())
    }
}

#[derive(Default)]
struct Service {
    replicas: u32,
    ready: u32,
}

#[derive(Default)]
struct Tenant {
    requests: Amounts,
    limits: Amounts,
}

fn add(total: &mut Amounts, amounts: &Amounts) {
    total.cpu.add(amounts.cpu);
    total.memory.add(amounts.memory);
}

pub struct Census<'a> {
    services: Table<'a, Service>,
    tenants: Table<'a, Tenant>,
}

impl<'a> Census<'a> {
    pub fn of(pods: &'a [Arc<Pod>]) -> Self {
        let mut services = Table::<Service>::by(SERVICE_LABEL);
        let mut tenants = Table::<Tenant>::by(TENANT_LABEL);
        for pod in pods {
            if pod.label("creator") != "Rainbond" || !pod.is_live() {
                continue;
            }
            let service = services.row(pod);
            service.replicas += 1;
            service.ready += u32::from(pod.is_ready());

            if pod.spec.node_name.is_some() {
                let tenant = tenants.row(pod);
                for container in pod.spec.containers.iter() {
                    add(&mut tenant.requests, &container.resources.requests);
                    add(&mut tenant.limits, &container.resources.limits);
                }
            }
        }
        Self { services, tenants }
    }
}

impl Display for Census<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { services, tenants } = self;
        services.gauge(f, "appservice_replicas", |s| s.replicas.into())?;
        services.gauge(f, "appservice_ready_replicas", |s| s.ready.into())?;
        tenants.gauge(f, "tenant_cpu_request_cores", |t| t.requests.cpu.units())?;
        tenants.gauge(f, "tenant_cpu_limit_cores", |t| t.limits.cpu.units())?;
        tenants.gauge(f, "tenant_memory_request_bytes", |t| {
            t.requests.memory.units()
        })?;
        tenants.gauge(f, "tenant_memory_limit_bytes", |t| t.limits.memory.units())
    }
}
