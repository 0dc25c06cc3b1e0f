//! The words that say which side a name is on.

use std::sync::LazyLock;

use super::phrases::Phrases;

/// The part that a phrase plays in a statement of choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cue {
    /// Changes nothing, and is left out.
    Filler,
    /// An ordinary word, listed because it contains a cue: 用户 is not 用.
    Ordinary,
    Never,
    /// Forbids before a verb, and contrasts before a name.
    Not,
    /// Negates without forbidding.
    Unable,
    Cease,
    Avoid,
    Use,
    /// `Use` that can be followed by `Over`.
    Prefer,
    /// Can be forbidden, but chooses nothing.
    Run,
    Tried,
    Edit,
    ReadOnly,
    Drop,
    /// A verb that takes `From` and `To`.
    Move,
    /// What stands before it is given up for what follows.
    Replaced,
    /// What stands before it may be given up, or be the subject.
    Become,
    Contrast,
    Over,
    From,
    To,
    With,
    For,
    Is,
    And,
    /// Confines a rule to a place, a time or a manner.
    Condition,
    Directly,
    /// Makes the name before it part of something else.
    Of,
    /// Starts a new clause.
    But,
    Because,
    /// The sentence asks, supposes or allows exceptions.
    Doubt,
    /// The sentence may be about where a fault lies.
    Fault,
}

pub(super) static CUES: LazyLock<Phrases<Cue>> = LazyLock::new(|| Phrases::new(TABLE.to_owned()));

const TABLE: &[(Cue, &str)] = &[
    (
        Cue::Filler,
        "the|a|an|any|our|we|i|you|we're|we've|we'll|i've|i'd|i'm|let's|us|it|them|please|do|does|\
         should|must|will|shall|may|can|have|has|had|be|been|ever|always|only|just|also|now|again|\
         anymore|any more|at all|here|instead|entirely|completely|altogether|for good|both|either|\
         anywhere|everywhere|everything|all|plain|back|finally|already|today|yesterday|last week|\
         last month|last year|last sprint|this week|from now on|going forward|ok|okay|actually|\
         remember|note|rule|important|decision|reminder|team|want|want to|decided|decided to|agreed to|\
         try to|going to|allowed to|for anything|for everything|under any circumstances|\
         in this project|in this repo|in this repository|in this codebase|in the project|\
         in the repo|in the codebase|in any project|in my projects|in our projects|on this project|\
         for this project|for this repo|to this project|to the project|from the project|\
         from the repo|from the codebase|on this machine|on this team|下面的代码|this project|this repo|in new code|\
         for new code|as a dependency|library|package|framework|manually|by hand|yourself|file|\
         files|folder|directory|generated|files in|files under|file in|file under|anything in|\
         anything under|anything inside|everything in|everything under|code in|code under|\
         我们|咱们|我|你|大家|团队|请|以后|今后|之后|现在|目前|已经|已|都|也|就|再|还是|一律|统一|\
         全部|全面|彻底|千万|绝对|永远|一定|务必|必须|只|只能|要|应该|决定|最终|最后|记住|注意|了|\
         吧|啊|哦|把|将|在|被|它|这个|那个|任何|继续|从现在起|从现在开始|从今天起|上周|昨天|今天|\
         项目|项目里|项目中|本项目|仓库|仓库里|本仓库|代码里|新代码|库|手动|手工|自己|去|随便|文件|\
         目录|文件夹|目录下|目录里|下的文件|里的文件|下的代码|里的代码|下的任何文件|下面的文件|\
         下的内容|里的内容|的内容|下的东西|目录下的文件|目录里的文件|目录下的代码|目录下的内容",
    ),
    (
        Cue::Ordinary,
        "用户|用例|用法|用于|用来|作用|调用|应用|复用|通用|费用|引用|常用|好用|可用|占用|启用|别的|\
         别人|别名|特别|区别|分别|级别|识别|类别|不同|不错|不少|不断|不仅|不管|不能用了|自动|启动|\
         动态|动画|移动|滚动|选项|可选|切换|转换|交换|封装|包装|上传|上线|下载|时间|时区|超时|中间件|中文|内存|\
         内容|内部|外部|not only|not just|no matter|use case|as well as",
    ),
    (
        Cue::Never,
        "never|don't|dont|no|no more|mustn't|shouldn't|won't|nobody|不|不要|别|不许|不准|不得|\
         不能|不可以|不允许|不应该|不该|勿|不想",
    ),
    (Cue::Not, "not|not to|doesn't|不是"),
    (
        Cue::Unable,
        "can't|cannot|couldn't|didn't|haven't|hasn't|isn't|aren't|wasn't|no need|没|没有|无法|\
         不必|不需要|无需|不会|未",
    ),
    (Cue::Cease, "no longer|stop|stopped|quit|不再|停止"),
    (
        Cue::Avoid,
        "avoid|ban|banned|forbidden|prohibited|disallowed|not allowed|stay away from|\
         steer clear of|避免|禁止|严禁|禁用|拒绝",
    ),
    (
        Cue::Use,
        "use|uses|using|used|adopt|adopted|stick with|stick to|standardize on|standardized on|\
         standardise on|standardised on|settled on|decided on|rely on|depend on|depends on|\
         reach for|built with|written in|用|使用|采用|用的是|使用的是|基于|沿用|用回",
    ),
    (
        Cue::Prefer,
        "prefer|prefers|preferred|choose|chose|chosen|pick|picked|go with|going with|went with|\
         opted for|favor|favour|选|选用|选择|选的是|选定|定为|定的是|优先用|优先使用|首选",
    ),
    (
        Cue::Run,
        "run|running|call|invoke|execute|install|installing|add|adding|import|introduce|\
         reintroduce|bring in|bring back|pull in|suggest|propose|recommend|pass|跑|运行|执行|安装|装|\
         引入|添加|加|推荐|考虑",
    ),
    (
        Cue::Tried,
        "tried|evaluated|considered|looked at|attempted|plan to|planning to|尝试|评估|调研|计划|打算|试过|试了|评估过|评估了|考虑过|调研过",
    ),
    (
        Cue::Edit,
        "edit|edited|editing|hand-edit|hand-edited|touch|touched|touching|modify|modified|\
         modifying|change|changing|alter|overwrite|write to|make changes to|改|修改|改动|更改|手改|\
         动|碰|编辑|覆盖",
    ),
    (Cue::ReadOnly, "read-only|readonly|off limits|off-limits|hands off|只读|只读的"),
    (
        Cue::Drop,
        "drop|dropped|dropping|ditch|ditched|ditching|abandon|abandoned|removed|retired|deprecated|\
         rejected|ruled out|decided against|gave up on|get rid of|got rid of|phasing out|phased out|\
         ripped out|replace|replaced|replacing|swap|swapped|swap out|swapped out|uninstalled|\
         弃用|放弃|废弃|停用|移除|去掉|抛弃|淘汰|否决|换掉|下线|砍掉",
    ),
    (
        Cue::Move,
        "switch|switched|switching|migrate|migrated|migrating|move|moved|moving|changed|ported|\
         went back|go back|going back|reverted|transitioned",
    ),
    (
        Cue::Replaced,
        "replaced by|replaced with|superseded by|in favor of|in favour of|换|换成|换为|换回|替换成|\
         替换为|更换为",
    ),
    (
        Cue::Become,
        "→|改用|改成|改为|改回|换用|换到|转用|转向|转到|迁移到|迁移至|迁到|迁回|切到|切回|切换到|\
         切换成|切换为",
    ),
    (
        Cue::Contrast,
        "instead of|rather than|in place of|as opposed to|replaces|supersedes|to replace|而不是|\
         而非|而不用|替代|代替|取代|替换|替换掉|来代替|来替代",
    ),
    (Cue::Over, "over"),
    (Cue::From, "from|away from|off|off of|从|由"),
    (Cue::To, "to|over to|onto"),
    (Cue::With, "with|via|through"),
    (Cue::For, "for"),
    (Cue::Is, "is|are|was|were|it's|是|太"),
    (Cue::And, "and|or|nor|/|&|+|、|和|或|或者|与|及|以及|跟"),
    (
        Cue::Condition,
        "in|on|at|as|inside|outside|within|without|under|against|when|whenever|while|before|after|\
         during|until|locally|globally|里|中|上|下|内|外|时|时候|之前|期间|本地|全局|线上|环境",
    ),
    (Cue::Directly, "directly|直接"),
    (Cue::Of, "of|的"),
    (Cue::But, "but|so|then|但|但是|不过|所以|而是|然后"),
    (Cue::Because, "because|since|due to|as it|as it's|as they|which|因为|由于|原因是"),
    (
        Cue::Doubt,
        "if|unless|except|whether|maybe|perhaps|might|could|should we|shall we|consider|considering|\
         thinking|wondering|如果|要是|假如|除非|除了|是否|要不要|是不是|能不能|用不用|可能|也许|吗",
    ),
    (
        Cue::Fault,
        "bug|error|problem|issue|cause|caused|culprit|failure|crash|leak|bottleneck|问题|报错|故障|\
         瓶颈|原因",
    ),
];
