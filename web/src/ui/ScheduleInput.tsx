import { Group, Input, MultiSelect, NativeSelect, Select, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { api } from "../api/client";
import { firstPlan, type Plan, type Schedule, toCron, toPlan, weekdays } from "./cron";

const rhythms = {
  never: "No schedule",
  hour: "Every hour",
  day: "Every day",
  week: "Every week",
  month: "Every month",
  cron: "By cron text",
};
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;

function numbers(from: number, to: number, name: (n: number) => string = String): { value: string; label: string }[] {
  return Array.from({ length: to - from + 1 }, (_, i) => ({ value: String(from + i), label: name(from + i) }));
}

const twoDigits = (n: number): string => String(n).padStart(2, "0");

interface ScheduleInputProps {
  value: Schedule | undefined;
  onChange: (schedule: Schedule | undefined) => void;
  error?: string;
}

/** A schedule by hour, day, week or month, with the times at which the server says that it would fire. */
export function ScheduleInput({ value, onChange, error }: ScheduleInputProps): ReactElement {
  const [asText, setAsText] = useState(false);
  const plan = value && !asText ? toPlan(value.cron) : undefined;
  const change = (changes: Partial<Schedule>): void => onChange({ ...(value ?? { cron: toCron(firstPlan), timezone: here }), ...changes });
  const choose = (rhythm: keyof typeof rhythms): void => {
    setAsText(rhythm === "cron");
    if (rhythm === "never") onChange(undefined);
    else change(rhythm === "cron" ? {} : { cron: toCron({ ...(plan ?? firstPlan), every: rhythm }) });
  };
  return (
    <Stack gap="xs">
      <NativeSelect
        label="Schedule"
        data={Object.entries(rhythms).map(([rhythm, label]) => ({ value: rhythm, label }))}
        value={value ? (plan?.every ?? "cron") : "never"}
        onChange={({ target }) => choose(target.value as keyof typeof rhythms)}
      />
      {value && (
        <>
          {plan ? (
            <Times plan={plan} onChange={(next) => change({ cron: toCron(next) })} />
          ) : (
            <TextInput
              label="Cron"
              description="Unix or Quartz, such as 30 6 * * 1-5"
              value={value.cron}
              onFocus={() => setAsText(true)}
              onChange={({ target }) => change({ cron: target.value })}
            />
          )}
          <SimpleGrid cols={2} spacing="xs">
            <Select
              label="Time zone"
              searchable
              limit={50}
              allowDeselect={false}
              data={[...new Set([value.timezone || "UTC", here, "UTC", ...Intl.supportedValuesOf("timeZone")])]}
              value={value.timezone || "UTC"}
              onChange={(timezone) => change({ timezone: timezone ?? undefined, start: startOf(dayOf(value), timezone) })}
            />
            <TextInput
              label="Start date"
              type="date"
              max="2199-12-31"
              defaultValue={dayOf(value)}
              onChange={({ target }) => change({ start: startOf(target.value, value.timezone) })}
            />
          </SimpleGrid>
          <NextRuns schedule={value} error={error} />
        </>
      )}
    </Stack>
  );
}

/** The day on which a schedule starts in its own zone, as a date input has it. */
function dayOf({ start, timezone }: Schedule): string {
  return start ? new Date(start).toLocaleDateString("sv", { timeZone: timezone || "UTC" }) : "";
}

/** Midnight of a day in a zone. */
function startOf(day: string, timeZone: string | null | undefined): string | undefined {
  if (!/^[12]\d{3}-/.test(day)) return undefined;
  const offsetAt = (time: string): string => {
    const named = new Date(time).toLocaleString("en", { timeZone: timeZone || "UTC", timeZoneName: "longOffset" });
    return /GMT([+-]\d\d:\d\d)/.exec(named)?.[1] ?? "Z";
  };
  const midnight = `${day}T00:00:00`;
  return midnight + offsetAt(midnight + offsetAt(`${midnight}Z`));
}

function Times({ plan, onChange }: { plan: Plan; onChange: (plan: Plan) => void }): ReactElement {
  // A plan has no empty list. The last choice stays, as a placeholder, until another takes its place.
  const [emptied, setEmptied] = useState<string>();
  const some = (key: "hours" | "weekdays" | "days", label: string, data: ReturnType<typeof numbers>): ReactElement => (
    <MultiSelect
      label={label}
      flex="1 1 120px"
      data={data}
      value={emptied === key ? [] : plan[key]}
      placeholder={emptied === key ? data.find(({ value }) => value === plan[key][0])?.label : undefined}
      onChange={(chosen) => {
        setEmptied(chosen.length > 0 ? undefined : key);
        if (chosen.length > 0) onChange({ ...plan, [key]: chosen });
      }}
    />
  );
  return (
    <Group gap="xs" align="flex-start">
      {plan.every === "week" &&
        some(
          "weekdays",
          "Days",
          numbers(0, 6, (n) => weekdays[n] ?? ""),
        )}
      {plan.every === "month" && some("days", "Days", numbers(1, 31))}
      {plan.every !== "hour" && some("hours", "Hours", numbers(0, 23, twoDigits))}
      <NativeSelect
        label="Minute"
        w={80}
        data={numbers(0, 59, twoDigits)}
        value={plan.minute}
        onChange={({ target }) => onChange({ ...plan, minute: target.value })}
      />
    </Group>
  );
}

function NextRuns({ schedule, error }: { schedule: Schedule; error?: string }): ReactElement {
  const [settled] = useDebouncedValue(JSON.stringify(schedule), 200);
  const query: Schedule = JSON.parse(settled);
  const next = api.useQuery("get", "/api/schedule-preview", { params: { query } }, { placeholderData: keepPreviousData });
  const stale = next.isPlaceholderData || settled !== JSON.stringify(schedule);
  const spell = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "short", timeZone: query.timezone || "UTC" });
  return (
    <Input.Wrapper label="Next five runs" labelElement="div" error={next.error?.detail ?? error}>
      <Text component="ol" size="sm" c="dimmed" m={0} pl="lg" aria-label="Next five runs" aria-busy={stale} opacity={stale ? 0.5 : 1}>
        {next.data?.next.map((time) => (
          <li key={time}>{spell.format(new Date(time))}</li>
        ))}
      </Text>
    </Input.Wrapper>
  );
}
