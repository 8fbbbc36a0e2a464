import type { ReactNode } from 'react';
import { Gui, Mui, type Props, React, say } from './admin.js';
import { type Choice, useObjects } from './objects.js';

interface IdFieldProps {
  admin: Props;
  id: string;
  name: string;
  withEnums: boolean;
  onChange: (id: string) => void;
  isRefused?: boolean;
  children?: ReactNode;
}

/** An id that is typed, picked by its name, or picked in admin's tree. The children stand below it. */
export function IdField({ admin, id, name, withEnums, onChange, isRefused, children }: IdFieldProps): ReactNode {
  const { socket, theme, themeType } = admin;
  const objects = useObjects(socket);
  const [isOpen, setOpen] = React.useState(false);
  const [showsTree, setShowsTree] = React.useState(false);
  const choices = React.useMemo(
    () => (isOpen && objects?.choices(id, withEnums)) || [],
    [isOpen, objects, id, withEnums],
  );
  return (
    <Mui.Box sx={{ display: 'flex', alignItems: 'flex-start', gap: 1, flex: '3 1 260px', minWidth: 0 }}>
      <Mui.Autocomplete
        freeSolo
        fullWidth
        openOnFocus
        disableClearable
        slotProps={{ paper: { sx: { border: 1, borderColor: 'text.secondary' } } }}
        value={id}
        inputValue={id}
        options={choices}
        filterOptions={() => choices}
        groupBy={({ group }: Choice) => say(`group_${group}`)}
        getOptionLabel={(choice: Choice | string) => (typeof choice === 'string' ? choice : choice.id)}
        onOpen={() => setOpen(true)}
        onClose={() => setOpen(false)}
        onInputChange={(_: unknown, text: string, reason: string) => reason === 'input' && onChange(text)}
        onChange={(_: unknown, choice: Choice | string) => typeof choice !== 'string' && onChange(choice.id)}
        renderOption={(option: object, choice: Choice) => (
          <li {...option} key={choice.id}>
            <Mui.ListItemText primary={choice.name} secondary={choice.id} sx={{ overflowWrap: 'anywhere' }} />
          </li>
        )}
        renderInput={(field: { id: string }) => (
          <>
            <label htmlFor={field.id} style={{ position: 'fixed', opacity: 0, pointerEvents: 'none' }}>
              {name}
            </label>
            <Mui.TextField
              {...field}
              variant="standard"
              placeholder={say('pick')}
              error={isRefused}
              helperText={children}
            />
          </>
        )}
      />
      <Mui.IconButton
        size="small"
        aria-label={`${say('browse')}: ${name}`}
        title={say('browse')}
        sx={{ width: 32 }}
        onClick={() => setShowsTree(true)}
      >
        …
      </Mui.IconButton>
      {showsTree && (
        <Gui.DialogSelectID
          {...{ socket, theme, themeType }}
          imagePrefix="."
          dialogName="mcp"
          types={['state', 'channel', 'device', 'folder', ...(withEnums ? ['enum', 'script', 'meta'] : [])]}
          selected={objects?.get(id) ? id : ''}
          onOk={(picked?: string | string[]) => picked?.length && onChange([picked].flat()[0]!)}
          onClose={() => setShowsTree(false)}
        />
      )}
    </Mui.Box>
  );
}
