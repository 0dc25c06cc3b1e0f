//! Made-up memories and prompts in English and Chinese. Each follows from its number alone.

use fastrand::Rng;
use mem_core::Record;

const AREAS: &str = "billing|checkout|search|shipping|inventory|login|reporting|notification|pricing|catalogue|refund|onboarding|analytics|payroll|messaging|upload|audit|scheduling|routing|loyalty|review|export|fraud|support|tax|warehouse|subscription|gateway|mobile|admin";
const AREAS_ZH: &str = "计费|结算|搜索|物流|库存|登录|报表|通知|定价|商品|退款|注册|埋点|薪资|消息|上传|审计|排班|路由|会员|评论|导出|风控|客服|发票|仓储|订阅|网关|小程序|后台";
const PARTS: &str = "worker|queue|cache|endpoint|migration|dashboard|webhook|cron job|index|client|parser|form|test suite|pipeline|bucket|certificate|feature flag|rate limiter|schema|template|session store|health check|load balancer|replica|backup";
const PARTS_ZH: &str = "任务|队列|缓存|接口|迁移脚本|看板|回调|定时任务|索引|客户端|解析器|表单|测试用例|流水线|存储桶|证书|功能开关|限流器|表结构|模板|会话存储|健康检查|负载均衡|从库|备份";
const TOOLS: &str = "Redis|Kafka|RabbitMQ|PostgreSQL|MySQL|MongoDB|Elasticsearch|ClickHouse|Nginx|Envoy|Terraform|Ansible|Celery|Airflow|Prometheus|Grafana|Sentry|Vite|Webpack|Jest|Vitest|Playwright|Cypress|Prisma|Drizzle|Zod|Axios|Tailwind|Storybook|Gradle";
const HABITS: &str = "retry with exponential backoff|log the request id|validate the input first|run inside one transaction|keep amounts in cents|store times in UTC|page the results|mask phone numbers|fail closed|write an audit record|check the tenant|use a read replica|cache for a minute|be reviewed by two people|ship behind a flag|send a heartbeat|compress the payload|verify the signature|release the lock|skip weekends";
const HABITS_ZH: &str = "失败后指数退避重试|日志里带上请求编号|先校验入参|放在同一个事务里|金额用整数分|时间一律存 UTC|结果分页返回|手机号脱敏|出错时默认拒绝|写一条审计记录|检查租户|走只读库|缓存一分钟|经过两个人评审|放在开关后面上线|定期上报心跳|压缩请求体|校验签名|及时释放锁|避开周末";
const REASONS: &str = "the old one leaked memory|the vendor throttles us|finance closes the books monthly|it broke during the last sale|the team already knows it|the licence changed|cold starts were too slow|auditors asked for it|the bill doubled|nobody could debug it|messages arrived out of order|the disks filled up|customers saw stale data|it deadlocked under load|upgrades kept failing";
const REASONS_ZH: &str = "旧方案内存泄漏|供应商会限流|财务每月要对账|上次大促出过事故|团队更熟悉|许可证变了|冷启动太慢|审计有要求|费用翻了一倍|出了问题没人会查|消息会乱序|磁盘被写满过|用户看到过旧数据|高并发下会死锁|升级总是失败";
const SYLLABLES: &str =
    "ka|zu|mi|ro|ten|bel|dor|fi|gan|lu|nex|or|pa|qui|sol|tav|ur|vin|wex|yo|bri|cel|hal|jun";

const MEMORIES: &[&str] = &[
    "The {area} {part} for {name} must {habit}, because {reason}.",
    "For the {name} {area} {part} we chose {tool} rather than {tool}, since {reason}.",
    "The {area} {part} of {name} listens on port {number} and depends on {tool}.",
    "Always {habit} when changing the {name} {part} in {area}.",
    "{name}_{name} in src/{area}/{name}.py times out after {number} ms; {reason}.",
    "The {area} team owns {name}, whose {part} feeds the {area} {part} every {number} seconds.",
    "Before a release of {name}, check the {area} {part} with `{name} verify`, and {habit}.",
    "{name} keeps at most {number} items in its {part}. When that fills up, the {area} {part} has to {habit}.",
    "{name} 的{区}{件}必须{规}，因为{因}。",
    "{name} {区}{件}决定用 {tool}，不用 {tool}，{因}。",
    "{区}模块里 {name} 的{件}上限是 {number}，超过之后{区}{件}要{规}。",
    "改 {name} 的{区}{件}时记得{规}。",
];

const PROMPTS: &[&str] = &[
    "why does the {area} {part} keep timing out since yesterday, and should it {habit}?",
    "add a test for the {area} {part} of {name} and make sure that it does {habit}",
    "I need to change how the {area} {part} talks to the {area} {part}, what should I watch out for?",
    "{区}{件}最近老是报错，帮我看看是不是没有{规}，顺便补一下测试",
    "给 {name} 的{区}{件}加一个新的配置项，有什么需要注意的约定吗？",
];

pub(crate) fn memory(number: usize) -> Record {
    let mut rng = Rng::with_seed(number as u64);
    let mut record = Record::new(fill(MEMORIES, &mut rng).concat());
    record.created_at = jiff::Timestamp::from_second(1_750_000_000 + 300 * number as i64).ok();
    record.topics =
        (number.is_multiple_of(5)).then(|| vec![format!("{}-notes", pick(AREAS, &mut rng))]);
    record
}

/// The phrases, syllables and numbers that make up a memory's text.
#[allow(dead_code, reason = "only the PostgreSQL benchmark uses it")]
pub(crate) fn phrases(number: usize) -> Vec<String> {
    fill(MEMORIES, &mut Rng::with_seed(number as u64))
}

/// About 16 to 32 tokens.
pub(crate) fn prompt(number: usize) -> String {
    fill(PROMPTS, &mut Rng::with_seed(!(number as u64))).concat()
}

/// A question after 100 KB of pasted log.
pub(crate) fn long_prompt(number: usize) -> String {
    let log: String = (0..1_500)
        .map(|line| {
            format!(
                "2026-03-02T09:{:02}:17Z WARN pool-{line} connection {} was not returned\n",
                line % 60,
                line * 7_919
            )
        })
        .collect();
    log + &prompt(number)
}

fn fill(templates: &[&str], rng: &mut Rng) -> Vec<String> {
    let mut pieces = templates[rng.usize(..templates.len())].split(['{', '}']);
    let mut phrases = Vec::new();
    while let Some(literal) = pieces.next() {
        phrases.push(literal.to_owned());
        match pieces.next() {
            None => {}
            Some("number") => phrases.push(rng.u32(10..9_000).to_string()),
            Some("name") => phrases.extend((0..3).map(|_| pick(SYLLABLES, rng).to_owned())),
            Some(slot) => {
                let lists = [
                    ("area", AREAS),
                    ("part", PARTS),
                    ("tool", TOOLS),
                    ("habit", HABITS),
                    ("reason", REASONS),
                    ("区", AREAS_ZH),
                    ("件", PARTS_ZH),
                    ("规", HABITS_ZH),
                    ("因", REASONS_ZH),
                ];
                let list = lists.iter().find(|(name, _)| *name == slot);
                phrases.extend(list.map(|(_, list)| pick(list, rng).to_owned()));
            }
        }
    }
    phrases
}

fn pick(list: &'static str, rng: &mut Rng) -> &'static str {
    list.split('|').nth(rng.usize(..list.split('|').count())).unwrap_or_default()
}
